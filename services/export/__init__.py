"""Put captions where people look for them."""
