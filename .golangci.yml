version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, rowserrcheck, unconvert, unparam, usestdlibvars]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # Sampling, logging and roots are deprecated, and still have to be relayed.
      - {path: 'handlers/backend/upstream/(upstreamtest/|.*_test\.go)', text: SA1019}
      # The check does not know this option of json v2.
      - {linters: [staticcheck], text: "unknown `embed` tag option"}
  settings:
    # Imports point one way: cmd, doors, operations, then backend, formats and db.
    depguard:
      rules:
        leaves:
          files: ["**/db/model/*.go", "**/handlers/wire/*.go", "!$test"]
          deny:
            - pkg: github.com/catflap/catflap
              desc: model and wire import nothing of ours
        db:
          files: ["**/db/**/*.go", "**/db/*.go", "!**/db/pgtest/*.go", "!$test"]
          deny:
            - pkg: github.com/catflap/catflap/handlers
              desc: db is below everything
        sql:
          files: ["**/handlers/**/*.go", "**/web/**/*.go", "**/web/*.go", "**/cmd/catflap/*.go", "!$test"]
          deny:
            - pkg: database/sql
              desc: every SQL statement belongs in db
        no-database:
          files: ["**/handlers/formats/**/*.go", "**/web/**/*.go", "**/web/*.go", "!$test"]
          deny:
            - pkg: github.com/catflap/catflap/db$
              desc: formats and views are given values, never a database
        below-operations:
          files: ["**/handlers/{op,backend,formats,site,catalog}/**.go", "!$test"]
          deny:
            - {pkg: github.com/catflap/catflap/handlers/registry, desc: operations are above this package}
            - {pkg: github.com/catflap/catflap/handlers/agent, desc: operations are above this package}
            - {pkg: github.com/catflap/catflap/handlers/account, desc: operations are above this package}
            - {pkg: github.com/catflap/catflap/handlers/connect, desc: operations are above this package}
            - {pkg: github.com/catflap/catflap/handlers/system, desc: operations are above this package}
        live-side:
          files: ["**/handlers/{mcp,chat}/**.go", "!$test"]
          deny:
            - {pkg: github.com/catflap/catflap/handlers/registry, desc: serving needs only the catalog}
        below-doors:
          files: ["**/handlers/{op,backend,formats,site,catalog,registry,agent,account,connect,system,chat,imports}/**.go", "**/web/**.go", "!$test"]
          deny:
            - {pkg: github.com/catflap/catflap/handlers/mcp, desc: doors are above this package}
            - {pkg: github.com/catflap/catflap/handlers/console, desc: doors are above this package}
            - {pkg: github.com/catflap/catflap/handlers/rnacos, desc: doors are above this package}
        views:
          files: ["$all", "!**/handlers/console/**.go", "!**/web/**.go", "!$test"]
          deny:
            - pkg: github.com/catflap/catflap/web
              desc: only the console renders pages

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
