"""DenseNet CycleGAN (Chang, Zhang, Pan and Meng 2018): it learns to redraw printed characters in a hand.

It needs no labels and no pairs. G maps the source's characters, x, to the writer's, y, and F maps them back. A
discriminator on each side pushes the maps toward the right look, and going there and back must change nothing.
"""
