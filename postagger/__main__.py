from postagger.commands import main

raise SystemExit(main())
