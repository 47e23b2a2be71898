from propd.cli import main

main()
