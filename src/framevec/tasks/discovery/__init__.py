"""Finding what logs hold that the examples lack: suggestions and the map."""
