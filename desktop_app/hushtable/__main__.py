from hushtable.cli import main

main()
