"""The compiled searches behind `Engine.play`. They are selective, so nothing else uses them."""
