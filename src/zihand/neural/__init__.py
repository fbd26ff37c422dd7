"""What training any network needs. PyTorch is optional, so only the modules within import it."""
