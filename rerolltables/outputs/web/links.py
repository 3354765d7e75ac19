"""What pages need in order to link: where the app is, and what the files and formats are called."""

APP_HOST, APP_PORT = "127.0.0.1", 8620
APP_ADDRESS = f"http://{APP_HOST}:{APP_PORT}/"

INDEX, HANDOUT, CALCULATOR = "index.html", "handout.html", "calculator.xlsx"

FORMAT_NAMES = {
    "xlsx": "Workbook",
    "csv": "CSV",
    "html": "Offline page",
    "tsv": "TSV",
    "parquet": "Parquet",
    "md": "Markdown",
    "txt": "Text",
}
