from absq_core.cli import main

raise SystemExit(main())
