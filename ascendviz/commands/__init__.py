"""One module per subcommand, each with `configure(parser)` and `run(arguments) -> exit status`."""
