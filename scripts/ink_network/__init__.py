"""What `build_ink_network.py` needs: made-up scraps of paper, and the network that learns from them."""
