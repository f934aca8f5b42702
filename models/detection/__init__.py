"""OCR, person detection and face detection."""
