"""Measures the values that flow through the OCR's recogniser, which quantising it needs.

    python benchmarks/ocr_ranges.py CORPORA

CORPORA holds the corpora `receipts`, `ndas` and `adbuys`. The result replaces extraction/reading/ocr/ranges.npz. Run it
when RapidOCR ships other weights, and raise the reader's version.
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pymupdf
from ocr import rows_of, scan_of

from fieldmark.extraction.reading.files import read_file
from fieldmark.extraction.reading.ocr import graphs, networks, quantising
from fieldmark.extraction.reading.ocr.runtime import Model, Processor, operations

# Past the documents that benchmarks/ocr.py times.
SAMPLES = {"receipts": slice(100, 110), "ndas": slice(100, 102), "adbuys": slice(100, 102)}
OTHER_PRINT = """<p>請求書 株式会社 合計金額 お支払い期限 ありがとうございます ￥１２，４５０</p>
<p><b>增值税专用发票 购买方名称 纳税人识别号 开户行及账号</b></p><p>Счёт на оплату, Τιμολόγιο, 합계 금액</p>
<p style="color: white; background: black">TOTAL DUE € 1.250,00 <i>Größe, échéance, año</i> ☐ ☒ 17 %</p>"""


class Measured:
    """Stands in for the network, and notes the least, mean and greatest value of each channel in each run."""

    def __init__(self, model):
        layers = quantising.layers(model)
        reductions = operations.reduce_min, operations.reduce_mean, operations.reduce_max
        rows = [operations.concat([each(node.input_value(0), [2, 3]) for node in layers], 1) for each in reductions]
        self._measure = Processor(Model([operations.concat(rows, 0).output(0)], model.get_parameters()))
        self._answer, self._runs = Processor(model), []
        self.key = quantising.fingerprint(layers)

    def __call__(self, *inputs):
        self._runs.append(self._measure(*inputs).copy())
        return self._answer(*inputs)

    def ranges(self):
        low, mean, high = np.stack(self._runs, axis=1)
        return np.array([low.min(axis=0), mean.mean(axis=0), high.max(axis=0)], np.float16)


def pictures(corpora):
    for name, sample in SAMPLES.items():
        for row in rows_of(corpora / name)[sample]:
            path = corpora / name / "documents" / row["file"]
            yield scan_of(pymupdf.open(path)[0]) if path.suffix == ".pdf" else path.read_bytes()
    page = pymupdf.open().new_page()
    page.insert_htmlbox(page.rect, "".join(f'<div style="font-size: {n}px">{OTHER_PRINT}</div>' for n in (9, 12, 16)))
    yield scan_of(page)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora, measured = parser.parse_args().corpora, Measured(graphs.recogniser().model)
    with patch.object(networks._recogniser(), "_network", measured):
        for picture in pictures(corpora):
            read_file(picture, "scan")
    np.savez_compressed(quantising.RANGES, **{measured.key: measured.ranges()})


if __name__ == "__main__":
    main()
