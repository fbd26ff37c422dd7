import os

# Test files run side by side, one on each core, and the libraries' own threads would only fight over those.
os.environ.setdefault("OMP_NUM_THREADS", "1")
