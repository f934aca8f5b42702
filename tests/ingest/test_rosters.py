from itertools import permutations

import openpyxl
import pytest

from cutline.core.errors import CutlineError
from cutline.core.records import Member
from cutline.ingest.formats.read_options import ReadOptions
from cutline.ingest.knowledge.roster_files import MAX_BYTES, read_roster

ADA = Member("Ada Vane", ("7",), "pitcher", "Harbour Owls")
TOM = Member("Tom Baker", ("12",), "catcher", "Harbour Owls")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        file = tmp_path / "roster.txt"
        file.write_bytes(text.encode(encoding))
        return read_roster(file)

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


def test_a_code_for_a_ground_is_no_member(read):
    members, problems = read("h7\tAda Vane\nhc\tTom Baker\nqp\tQuayside Park\nh9 Ida Lund\n")
    assert [member.name for member in members] == ["Ada Vane", "Tom Baker"]
    assert [problem.place for problem in problems] == ["line 3", "line 4"]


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
        ("Ada Vane,7\nTom Baker,12\n", "no table with a Name column"),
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
    members, [problem] = read_roster(file)
    assert members == (TOM,) and problem.place == "line 4"


def test_a_huge_file_is_refused(read):
    with pytest.raises(CutlineError, match="at most 5 MB"):
        read("x" * (MAX_BYTES + 1))


def test_a_roster_in_another_encoding(tmp_path):
    (file := tmp_path / "r.csv").write_bytes("No;Name\n1;Jiří Dvořák\n".encode("cp1250"))
    said = []
    read_roster(file, ReadOptions(say=said.append))
    assert "was read as windows-1252" in said[0]
    assert read_roster(file, ReadOptions(encoding="cp1250"))[0][0].name == "Jiří Dvořák"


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
    members, problems = read_roster(file)
    assert [one.codes for one in members] == [("1204",), ("1205",), ()]
    assert [one.place for one in problems] == ["line 5", "line 6", "line 7"]
