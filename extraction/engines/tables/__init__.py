"""Line items and repeating sections: words are tagged with columns, then gathered into rows."""
