from factmine.cli.app import main

main()
