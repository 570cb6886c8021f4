from factwell.cli import main

main()
