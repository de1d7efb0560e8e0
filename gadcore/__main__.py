from gadcore.cli import main

main()
