"""CSV files, the workbook and overlays."""
