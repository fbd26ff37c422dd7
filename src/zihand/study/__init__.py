"""The database study of Zhou et al.: what handwriting databases hold, and how recognizers carry between them."""
