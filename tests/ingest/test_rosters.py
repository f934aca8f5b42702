from dataclasses import replace
from itertools import permutations

import openpyxl
import pytest

from cutline.core.errors import CutlineError
from cutline.core.records import Member
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.read_roster import MAX_BYTES, read_roster

ADA = Member("Ada Vane", ("7",), "pitcher", "Harbour Owls")
TOM = Member("Tom Baker", ("12",), "catcher", "Harbour Owls")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        file = tmp_path / "roster.txt"
        file.write_bytes(text.encode(encoding))
        found = read_roster(file)
        return tuple(replace(one, cells=()) for one in found.members), found.problems

    return read


@pytest.mark.parametrize(
    "text",
    [
        "name,number,role,team\nAda Vane,7,pitcher,Harbour Owls\nTom Baker,12,catcher,Harbour Owls\n",
        "\ufeffPlayers\r\nMay, 2031\r\n;;;\r\nNO.;PLAYER;POS;CLUB\r\n#07;Vane, Ada;pitcher;Harbour Owls\r\n"
        "\r\n12,0;BAKER, Tom;catcher;Harbour Owls",
        "First\tLast name\tJersey #\tPosition\tTeam\tAge\nAda\tVane\t7.0E+00\tpitcher\tHarbour Owls\t20\n"
        "Tom\tBaker\t12\tcatcher\tHarbour Owls\t31\n",
        'No,Shirt,Name,Surname,Role,Team\n1, 7, "Ada", Vane, pitcher, Harbour Owls\n'
        "No,Shirt,Name,Surname,Role,Team\n2,12,Tom,Baker,catcher,Harbour Owls\n",
        "#|Name|Role|Team\r7|Ada Vane (c)|pitcher|Harbour Owls\r12|tom baker|catcher|Harbour Owls\r",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == ((ADA, TOM), [])


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Vane, Ada, Jr.", "Ada Vane Jr."),
        ("Ada Vane, Jr.", "Ada Vane Jr."),
        ("van der Meer, Piet", "Piet van der Meer"),
        ("CJ MCBRIDE III", "CJ McBride III"),
        ("Zoë O'HARA", "Zoë O'Hara"),
        ("Baker Lund", "Baker Lund"),
        ("DE LA CRUZ Ana Sofia", "Ana Sofia De La Cruz"),
        ("AJ Baker", "AJ Baker"),
        ("LI Na", "Na Li"),
    ],
)
def test_names_come_out_as_a_caption_writes_them(read, written, name):
    assert read(f"Name\n{written}\n") == ((Member(name),), [])


def test_double_zero_is_not_zero(read):
    members, _ = read("name,no\nAda Vane,00\nTom Baker,0\nIda Lund,n/a\n")
    assert [member.codes for member in members] == [("00",), ("0",), ()]


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_code_replacements_in_any_column_order(read, order):
    rows = {
        "hv": ("Ada Vane", "7", "pitcher", "Harbour Owls"),
        "hb": ("Tom Baker", "12", "catcher", "Harbour Owls"),
    }
    text = "".join("\t".join([code, *(cells[at] for at in order)]) + "\n" for code, cells in rows.items())
    assert read(text) == (
        (
            Member("Ada Vane", ("7", "hv"), "pitcher", "Harbour Owls"),
            Member("Tom Baker", ("12", "hb"), "catcher", "Harbour Owls"),
        ),
        [],
    )


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("// home\nho7\tAda Vane\n", Member("Ada Vane", ("ho7",))),
        ("07\tAda Vane\n", Member("Ada Vane", ("7", "07"))),
        ("h7\tAda Vane\tVane\tGK\nh9\tTom Baker\tBaker\tDF\n", Member("Ada Vane", ("h7",), "GK")),
        ("h7\tLindqvist\tMaria\nh9\tOkafor\tPeter\n", Member("Maria Lindqvist", ("h7",))),
        ("h7\tAda Vane\t24\t7\nh9\tTom Baker\t31\t9\n", Member("Ada Vane", ("7", "h7"))),
        (
            "h7\tHarbour Owls starting pitcher Ada Vane (7)\n",
            Member("Ada Vane", ("7", "h7"), "starting pitcher", "Harbour Owls"),
        ),
        ("h7\tAda Vane #7 of the Harbour Owls\n", Member("Ada Vane", ("7", "h7"), None, "Harbour Owls")),
    ],
)
def test_forms_of_code_replacement(read, text, first):
    members, problems = read(text)
    assert (members[0], problems) == (first, [])


@pytest.mark.parametrize(
    ("phrase", "role", "team"),
    [
        ("Harbour City Gulls Quarterback Tom Reed", "Quarterback", "Harbour City Gulls"),
        ("Gulls' Tom Reed (99)", None, "Gulls"),
        ("Gulls QB Tom Reed (12)", "QB", "Gulls"),
        ("Gulls designated hitter Tom Reed (27)", "designated hitter", "Gulls"),
        ("Bay City 49ers quarterback Tom Reed", "quarterback", "Bay City 49ers"),
        ("Tom Reed, Manager of Ashby", "Manager", "Ashby"),
        ("Harbour City Gulls Tom Reed", None, "Harbour City Gulls"),
        ("head coach Tom Reed", "head coach", None),
    ],
)
def test_a_phrase_gives_its_person_and_is_kept_as_written(tmp_path, phrase, role, team):
    (file := tmp_path / "codes.txt").write_text(f"g1\t{phrase}\n")
    [found] = read_roster(file).members
    assert (found.name, found.role, found.team, found.phrase) == ("Tom Reed", role, team, phrase)


def test_codes_for_actions_and_grounds_are_no_members_and_no_header(tmp_path):
    rows = ("pl\tplayer", "1b\tfirst", "h7\tAda Vane", "sv\tmakes a save", "qp\tQuayside Park", "h9 Ida Lund")
    (file := tmp_path / "codes.txt").write_text("\n".join(rows))
    found = read_roster(file)
    assert [one.name for one in found.members] == ["Ada Vane"]
    assert [one.code for one in found.codes] == ["pl", "1b", "sv", "qp"]
    assert [one.place for one in found.problems] == ["line 6"]


@pytest.mark.parametrize(
    "text",
    [
        "Pos,Race No,Forename,Surname,Time\n1,007,Ada,Vane,00:34:10\n2,012,Tom,Baker,00:35:02\n",
        "Dossard;Nom;Prénom;Pays\n7;Vane;Ada;FRA\n12;Baker;Tom;GBR\n",
        "Bib,Name,Club\n7,VANE Ada,Unattached\n12,BAKER Tom,unattached\n",
        "Ada Vane,7\nTom Baker,12\n",
        "Our squad\n#7 Ada Vane 5-9 Sr.\n#12 Tom Baker 6-2 Jr.\n",
        "7\nAda Vane\nFull bio\n\n12\nTom Baker\nFull bio\n",
        "7. Vane, Ada\n12. Baker, Tom\n",
    ],
)
def test_lists_as_leagues_and_timing_firms_publish_them(read, text):
    assert read(text) == ((Member("Ada Vane", ("7",)), Member("Tom Baker", ("12",))), [])


def test_crews_relays_and_teams_side_by_side(read):
    crew, _ = read("No,Driver,Co-Driver,Car\n21,Ada Vane,Tom Baker,Lotus Elise\n")
    assert [(one.name, one.role, one.in_crew) for one in crew] == [
        ("Ada Vane", "driver", True),
        ("Tom Baker", "co-driver", True),
    ]
    assert [one.codes for one in read("Bib,Name\n40-1,Ada Vane\n40.2,Tom Baker\n")[0]] == [
        ("40-1",),
        ("40.2",),
    ]
    sides, problems = read("Owls,,,Foxes,\nNo,Name,,No,Name\n7,Ada Vane,,7,Ida Lund\n12,Tom Baker,,,\n")
    assert [(one.name, one.team) for one in sides] == [
        ("Ada Vane", "Owls"),
        ("Tom Baker", "Owls"),
        ("Ida Lund", "Foxes"),
    ]
    assert not problems


def test_a_roster_without_its_numbers_says_so_and_takes_the_users_word(tmp_path):
    (file := tmp_path / "r.csv").write_text("Name,Age,Rücken\nAda Vane,24,7\nTom Baker,31,12\n", "utf-8")
    said = []
    assert not read_roster(file, ReadOptions(say=said.append)).members[0].codes and "--map number=" in said[0]
    assert read_roster(file, ReadOptions({"number": "rücken"})).members[0].codes == ("7",)


def test_bad_rows_are_reported_and_the_rest_is_read(read):
    members, problems = read(
        "name,no\nGoalkeepers\nAda Vane,7\n,9\nBaker, Tom,12\nPrinted 2031-04-01\nTotal,3\n"
    )
    assert members == (Member("Ada Vane", ("7",)),)
    assert [problem.place for problem in problems] == [f"line {line}" for line in (2, 4, 5, 6, 7)]
    assert "quote a name" in problems[2].cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no table with a Name column"),
        ("Bring 2 oars\n3 flags for the start\n", "no table with a Name column"),
        (
            "Nr;Wer;Wo\n1;Xqz;Ulm\n2;Vbn;Kiel\n",
            "which column has the names; say which it is with --map name=",
        ),
        ("name,number\n", "no members"),
        ("name,number\n,7\n", "line 2: the row has no name"),
        ("name,shirt,jersey\nAda Vane,7,8\n", "two columns for the number"),
        ("surname,number\nVane,7\n", "half of the name"),
        ('name,team\nAda Vane,"Owls\nTom Baker,Owls\n', "line 2"),
        ("a\t\tpitcher\tMill Foxes\nb\t\tcatcher\tMill Foxes\n", "no column holds people's names"),
        ("a\tAda Vane\t24\t7\nb\tTom Baker\t31\t9\n", "column 3 or 4 could be the shirt number"),
        ("a\tAda Vane\tOwls\tLeeds\nb\tTom Baker\tOwls\tYork\n", "column 3 or 4 could be the team"),
    ],
)
def test_unusable_or_ambiguous_files_are_refused(read, text, cause):
    with pytest.raises(CutlineError, match=f"roster.txt.*{cause}"):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encodings_of_spreadsheets_are_read(read, encoding):
    assert read("name\r\nZoë Vane\r\n", encoding) == ((Member("Zoë Vane"),), [])


def test_a_workbook_is_read_from_its_sheet_of_people(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Fixtures"])
    sheet = book.create_sheet()
    for row in ([], ["No", "Name", "Position", "Team"], [12, "Tom Baker", "catcher", "Harbour Owls"], [4]):
        sheet.append(row)
    book.save(file := tmp_path / "owls.xlsx")
    found = read_roster(file)
    assert found.members == (TOM,) and [one.place for one in found.problems] == ["line 4"]


def test_a_huge_file_is_refused(read):
    with pytest.raises(CutlineError, match="at most 5 MB"):
        read("x" * (MAX_BYTES + 1))


def test_a_roster_in_another_encoding(tmp_path):
    (file := tmp_path / "r.csv").write_bytes("No;Name\n1;Jiří Dvořák\n".encode("cp1250"))
    said = []
    read_roster(file, ReadOptions(say=said.append))
    assert "was read as windows-1252" in said[0]
    assert read_roster(file, ReadOptions(encoding="cp1250")).members[0].name == "Jiří Dvořák"


def test_a_number_or_a_heading_is_not_misread(tmp_path):
    rows = [
        "1 204;Ada Vane",
        "1.205;Tom Reed",
        ";Ola Denn",
        "01-Jul;Mira Holt",
        "7/17;Nora Quill",
        ";Kelmouth Rovers",
    ]
    (file := tmp_path / "r.csv").write_text("\n".join(["No;Name", *rows]))
    found = read_roster(file)
    assert [one.codes for one in found.members] == [("1204",), ("1205",), ()]
    assert [one.place for one in found.problems] == ["line 5", "line 6", "line 7"]
