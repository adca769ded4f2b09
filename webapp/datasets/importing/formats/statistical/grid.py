"""Tells the packages' files by their first bytes, and has them parsed."""

import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from typing import BinaryIO

import webencodings

from mathcore.errors import InputError, counted
from mathcore.reading.structure.options import MAX_COLUMNS, Options
from webapp.datasets.importing.formats.grid import WholeGrid, undecodable
from webapp.datasets.importing.formats.statistical import parser_process
from webapp.datasets.importing.formats.statistical.variables import Variable

_OLD_STATA = rb"[\x66-\x73][\x00-\x02]\x01.{1,81}\x00"  # version, byte order and file type
_SIGNATURES = {
    rb"\$FL[23].{60,80}\0": ("SPSS", "sav/zsav"),
    rb".{0,200}SPSS PORT FILE.{200,500}S\s*P\s*S\s*S\s*P\s*O\s*R\s*T": ("SPSS", "por"),
    rb"<stata_dta>|" + _OLD_STATA: ("Stata", "dta"),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", "sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "xport"),
}
_WITHOUT_ENCODING = re.compile(rb"<stata_dta><header><release>117|" + _OLD_STATA, re.DOTALL)
_WEIGHT_VARIABLE = slice(76, 80)  # in the header of a .sav file
_CARD = 80  # a transport file is made of lines of so many bytes
_MOST_BYTES = 1_000_000_000


class StatisticalGrid(WholeGrid):
    def __init__(self, file: BinaryIO, package: str, format_: str, options: Options) -> None:
        if file.seek(0, io.SEEK_END) > _MOST_BYTES:
            raise _refusal(package, parser_process.TOO_LARGE)
        file.seek(0)
        content = file.read()
        if format_ == "xport":
            _check_transport(content)
        encoding = options.encoding or "utf-8" * bool(_WITHOUT_ENCODING.match(content))
        self._variables = _variables(content, package, format_, encoding)
        self.names = [each.name for each in self._variables]
        self.labels = {place: each.label for place, each in enumerate(self._variables)}
        self._is_weighted = format_ == "sav/zsav" and any(content[_WEIGHT_VARIABLE])
        self.columns = [each.column() for each in self._variables]
        if not len(self.columns[0].values):
            raise InputError("file", f"This {package} file has variables but no rows.")

    @classmethod
    def of(cls, file: BinaryIO, options: Options) -> "StatisticalGrid | None":
        file.seek(0)
        start = file.read(1000)
        for signature, (package, format_) in _SIGNATURES.items():
            if re.match(signature, start, re.DOTALL):
                return cls(file, package, format_, options)
        return None

    def choose_types(self, types: Mapping[int, str]) -> None:
        for place, kind in types.items():
            self.columns[place] = self._variables[place].column(kind)
        self.notices = []
        if labelled := sum(bool(each.order) for each in self.columns):
            what = f"Value labels take the place of the codes in {counted(labelled, 'column')}."
            mend = "Formulas use the codes. To get a column’s codes, import it as a number."
            self.notices.append(f"{what} {mend}")
        if self._is_weighted:
            mend = "Here each counts once, unless you choose a count column."
            self.notices.append(f"SPSS was set to weight the rows of this file. {mend}")


def _check_transport(content: bytes) -> None:
    """ReadStat would stop at a cut without a word, and take a second table for rows."""
    if len(content) % _CARD:
        raise _refusal("SAS", 1)
    if (tables := content.count(b"HEADER RECORD*******MEMB")) > 1:
        raise InputError("file", f"This SAS file holds {tables} tables. Export one to a file.")


def _variables(content: bytes, package: str, format_: str, encoding: str) -> list[Variable]:
    codec = webencodings.lookup(encoding).codec_info.name if encoding else ""
    command = [sys.executable, "-P", parser_process.__file__, format_, str(MAX_COLUMNS), codec]
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each would reserve memory
    done = subprocess.run(command, input=content, capture_output=True, check=False, env=settings)
    if done.returncode == parser_process.UNDECODABLE:
        raise undecodable(encoding or "utf-8")
    if done.returncode:
        raise _refusal(package, done.returncode)
    end, variables = done.stdout.index(b"\n") + 1, []
    for facts in json.loads(done.stdout[:end]):
        data = memoryview(done.stdout)[end : (end := end + facts["size"])]
        variables.append(Variable(package, facts, data))
    return variables


def _refusal(package: str, status: int) -> InputError:
    cells = f"{parser_process.MAX_CELLS:,} cells"
    causes = {
        parser_process.TOO_WIDE: f"has more than {MAX_COLUMNS:,} variables. Save those you need.",
        parser_process.TOO_LARGE: f"is too large to read, or damaged. The limit is {cells} and "
        "1,000 MB. Save a part of it, or save it as CSV.",
    }
    damaged = "is damaged or cut short. Copy or save it again."
    return InputError("file", f"This {package} file {causes.get(status, damaged)}")
