rule_files: [../../../docs/alerts.yaml]
tests:
  - name: a process in trouble
    interval: 1m
    input_series:
      - {series: 'up{job="catflap",instance="a"}', values: 1 0x10}
      - {series: 'catflap_state_unreadable{instance="b"}', values: 0 1x10}
      - {series: 'catflap_secret_key_lost', values: 0 0 1x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: CatflapDown}
      - eval_time: 4m
        alertname: CatflapDown
        exp_alerts:
          - exp_labels: {severity: critical, job: catflap, instance: a}
            exp_annotations: {summary: "a cannot be scraped."}
      - {eval_time: 3m, alertname: CatflapStateUnreadable}
      - eval_time: 7m
        alertname: CatflapStateUnreadable
        exp_alerts:
          - exp_labels: {severity: critical, instance: b}
            exp_annotations: {summary: "b cannot read its database, so other alerts may be silent."}
      - {eval_time: 1m, alertname: CatflapSecretKeyLost}
      - eval_time: 3m
        alertname: CatflapSecretKeyLost
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Credentials cannot be decrypted; run catflap secret-key recover."}

  - name: an upstream that stays down, and one that comes back
    interval: 1m
    input_series:
      - {series: 'catflap_upstream_failing{upstream="down"}', values: 1x10}
      - {series: 'catflap_upstream_failing{upstream="back"}', values: 1 1 1 0x7}
    alert_rule_test:
      - {eval_time: 2m, alertname: CatflapUpstreamFailing}
      - eval_time: 6m
        alertname: CatflapUpstreamFailing
        exp_alerts:
          - exp_labels: {severity: warning, upstream: down}
            exp_annotations: {summary: "Upstream down is failing."}

  - name: a stale bucket beside a fresh folder, and a schedule that is off
    interval: 1m
    input_series:
      - {series: 'catflap_backup_interval_seconds{instance="a"}', values: 3600x240}
      - {series: 'catflap_backup_last_success_timestamp_seconds{instance="a",location="folder"}', values: 0+60x240}
      - {series: 'catflap_backup_last_success_timestamp_seconds{instance="a",location="bucket"}', values: 0x240}
      - {series: 'catflap_backup_interval_seconds{instance="off"}', values: 0x240}
      - {series: 'catflap_backup_last_success_timestamp_seconds{instance="off",location="folder"}', values: 0x240}
    alert_rule_test:
      - {eval_time: 3h, alertname: CatflapBackupOverdue}
      - eval_time: 3h20m
        alertname: CatflapBackupOverdue
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, location: bucket}
            exp_annotations: {summary: "The bucket has no recent backup; see /backups."}

  - name: backups that fail through a retry, and one that is mended by it
    interval: 1m
    input_series:
      - {series: 'catflap_backup_failing{location="folder"}', values: 1x29 0 0 1x40}
      - {series: 'catflap_backup_failing{location="bucket"}', values: 1x29 0x42}
    alert_rule_test:
      - {eval_time: 50m, alertname: CatflapBackupFailing}
      - eval_time: 65m
        alertname: CatflapBackupFailing
        exp_alerts:
          - exp_labels: {severity: warning, location: folder}
            exp_annotations: {summary: "Backups to the folder keep failing; see /backups."}

  - name: a team's connection on two nodes, and a person's
    interval: 1m
    input_series:
      - {series: 'catflap_connection_sign_ins_needed{instance="a",connection="crm",per="team"}', values: 1x10}
      - {series: 'catflap_connection_sign_ins_needed{instance="b",connection="crm",per="team"}', values: 1x10}
      - {series: 'catflap_connection_sign_ins_needed{instance="a",connection="git",per="person"}', values: 3x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: CatflapConnectionNeedsSignIn
        exp_alerts:
          - exp_labels: {severity: warning, connection: crm, per: team}
            exp_annotations: {summary: "An administrator must sign in again for connection crm."}

  - name: a backlog that is stuck, one that shrinks, and none
    interval: 1m
    input_series:
      - {series: 'catflap_embedding_pending{namespace="stuck"}', values: 40x40}
      - {series: 'catflap_embedding_pending{namespace="import"}', values: 9000-100x40}
      - {series: 'catflap_embedding_pending{namespace="idle"}', values: 0x40}
      - {series: 'catflap_embedding_failing{namespace="stuck"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 10m, alertname: CatflapEmbeddingBacklog}
      - eval_time: 35m
        alertname: CatflapEmbeddingBacklog
        exp_alerts:
          - exp_labels: {severity: warning, namespace: stuck}
            exp_annotations: {summary: "Texts are waiting for vectors, and the backlog is not shrinking."}
      - eval_time: 20m
        alertname: CatflapEmbeddingFailing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: stuck}
            exp_annotations: {summary: "The embedding model is failing; registry_get_search says why."}
