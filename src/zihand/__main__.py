from zihand.cli import app

app(prog_name="zihand")
