# Example Prometheus rules for Catflap. They expect a scrape job called catflap.
groups:
  - name: catflap
    rules:
      - alert: CatflapDown
        expr: up{job="catflap"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: CatflapStateUnreadable
        expr: catflap_state_unreadable == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read its database, so other alerts may be silent."

      - alert: CatflapSecretKeyLost
        expr: catflap_secret_key_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "Credentials cannot be decrypted; run catflap secret-key recover."

      - alert: CatflapUpstreamFailing
        expr: catflap_upstream_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Upstream {{ $labels.upstream }} is failing."

      # One backup is overdue by two hours. A schedule that is off raises nothing.
      - alert: CatflapBackupOverdue
        expr: |
          time() - catflap_backup_last_success_timestamp_seconds
            > ignoring (location) group_left () ((catflap_backup_interval_seconds > 0) + 2 * 3600)
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.location }} has no recent backup; see /backups."

      # The gauge can drop while a retry runs, so the rule looks back past it.
      - alert: CatflapBackupFailing
        expr: max_over_time(catflap_backup_failing[15m]) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Backups to the {{ $labels.location }} keep failing; see /backups."

      # People are told of their own connections when they call, so only a team's needs an operator.
      - alert: CatflapConnectionNeedsSignIn
        expr: max without (instance) (catflap_connection_sign_ins_needed{per="team"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "An administrator must sign in again for connection {{ $labels.connection }}."

      # A large import makes a backlog too, but one that shrinks.
      - alert: CatflapEmbeddingBacklog
        expr: min_over_time(catflap_embedding_pending[15m]) > 0 and delta(catflap_embedding_pending[15m]) >= 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Texts are waiting for vectors, and the backlog is not shrinking."

      - alert: CatflapEmbeddingFailing
        expr: catflap_embedding_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The embedding model is failing; registry_get_search says why."
