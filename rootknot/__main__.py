from rootknot.cli import main

main()
