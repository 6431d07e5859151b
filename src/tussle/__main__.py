from tussle.cli.main import main

main()
