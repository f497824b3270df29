"""Values out to CSV and XLSX files, and back in from them."""
