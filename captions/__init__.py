"""From the graph to a sentence: context, names, template, fill, wording."""
