"""A cell is guarded against being run as a formula, and read back as it was."""

import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from cutline.ingest.formats.tables.table_posts import unguarded
from cutline.services.caption.caption_files import sheet_writer


@given(st.text("' =-x", max_size=5))
def test_a_guarded_cell_comes_back_unchanged(cell):
    sheet_writer(stream := io.StringIO())([cell])
    [[written]] = csv.reader(io.StringIO(stream.getvalue()))
    assert unguarded(written) == cell and not written.lstrip().startswith(("=", "-"))
