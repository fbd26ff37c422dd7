"""The public calls, which join the steps. `zihand` exports them."""
