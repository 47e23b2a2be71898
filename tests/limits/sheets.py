"""Question files of awkward sizes and shapes."""

import io
import struct
import zipfile

from springtable.decks import files, layout

SHEET = "xl/worksheets/sheet1.xml"
HEADINGS = "Question,Answer\n"


def workbook(rows, *, before=b"", method=zipfile.ZIP_DEFLATED, more=()):
    """The template, with its sheet's XML replaced. `rows` is an iterable of bytes."""
    template = zipfile.ZipFile(io.BytesIO(files.sheet_bytes(layout.EXAMPLES, ".xlsx")))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as book:
        for name in template.namelist():
            if name != SHEET:
                book.writestr(name, template.read(name))
        for name in more:
            book.writestr(name, b"")
        with book.open(SHEET, "w") as sheet:
            sheet.write(b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/')
            sheet.write(b'main">' + before + b"<sheetData>" + row(1, "Question", "Answer"))
            sheet.writelines(rows)
            sheet.write(b"</sheetData></worksheet>")
    return data.getvalue()


def row(number, *texts, far=""):
    cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)
    last = f'<c r="{far}{number}"><v>1</v></c>' if far else ""
    return f'<row r="{number}">{cells}{last}</row>'.encode()


def understated(name, size, method=zipfile.ZIP_DEFLATED):
    """An archive whose one part unpacks to `size`, and whose index says 100 bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", b"")
        with book.open(name, "w") as part:
            part.writelines([bytes(10**6)] * (size // 10**6))
    with data.getbuffer() as view:
        struct.pack_into("<L", view, data.getvalue().rindex(b"PK\x01\x02") + 24, 100)
    return data.getvalue()


def trivia(size):
    """Different questions in OpenTriviaQA's format, padded to exactly this many bytes."""
    block = (
        "#Q Which of the numbered boxes on the long shelf is number {0:07}?\n^ Box {0:07}\n"
        "A Box {0:07}\nB The red one\nC The blue one\nD The green one\n\n"
    )
    count = size // len(block.format(0))
    return "".join(map(block.format, range(count))).ljust(size), count
