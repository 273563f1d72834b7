"""The pupil in the picture of a head-worn eye camera."""
