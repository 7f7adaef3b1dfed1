from wordracer_services.cli.main import main

main()
