groups:
  - name: classrooms
    rules:
      - alert: VerdictsAreSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(wordracer_verdict_seconds_bucket[5m]))) > 0.3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: One verdict in twenty takes over 300 ms.
          action: Add replicas of the service whose handling time or backlog has grown; if none has, look at the database.
      - alert: ChildrenAreToldToWait
        expr: sum(rate(wordracer_told_to_wait_total[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: New games find no room.
          action: If verdicts are quick, add gateways. If they are slow, treat it as VerdictsAreSlow.
      - alert: ManyAttemptsAreUnscored
        expr: >
          sum(increase(wordracer_attempts_total{outcome="unscored"}[15m]))
          / sum(increase(wordracer_attempts_total[15m])) > 0.4
          and sum(increase(wordracer_attempts_total[15m])) > 50
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 40% of attempts get no score.
          action: Read `reason` in audio-capture's log. If it names noise or silence, check the rooms and microphones.
      - alert: ScoresHaveDrifted
        expr: >
          abs(
            sum(rate(wordracer_score_sum[1d])) / sum(rate(wordracer_score_count[1d]))
            - sum(rate(wordracer_score_sum[14d])) / sum(rate(wordracer_score_count[14d]))
          ) > 0.1
          and sum(increase(wordracer_score_count[1d])) > 500
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The day's mean score is over 0.1 from the fortnight's.
          action: Ask what changed (tablets, rooms, word lists, a release), and try a known recording with `wordracer score`.
      - alert: RobotsWentOffline
        expr: >
          max(wordracer_robots_online) < max(max_over_time(wordracer_robots_online[30m]))
          and sum(wordracer_tablets) > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: Fewer robots are online than half an hour ago, while children play.
          action: The class's Robots page says what is wrong. The on-screen robot plays meanwhile.

  - name: services
    rules:
      - alert: ServiceIsDown
        expr: >
          absent(up{job="gateway"} == 1)
          or absent(up{job="game-controller"} == 1)
          or absent(up{job="audio-capture"} == 1)
          or absent(up{job="pronunciation-scoring"} == 1)
          or absent(up{job="student-model"} == 1)
          or absent(up{job="curriculum-selector"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica of a service answers.
          action: Read that service's log. It may be waiting for NATS, a gateway or the migration.
      - alert: ServerIsUnreachable
        expr: min by (server) (wordracer_server_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A service cannot reach NATS or the database.
          action: Run `wordracer doctor` in a gateway, and restart the server that it names.
      - alert: WorkIsPilingUp
        expr: max by (subject) (wordracer_backlog) > 50
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Over 50 messages wait in a queue.
          action: Add replicas of the service that takes this subject, or nodes if its pods are pending.
      - alert: MessagesWereSetAside
        expr: sum by (job, subject) (increase(wordracer_messages_total{result="set_aside"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A message failed at every delivery and was dropped.
          action: Find `set_aside` in that service's log. Unless a server was down then, report the error as a bug.
      - alert: RequestsAreFailing
        expr: >
          sum(rate(wordracer_requests_total{status=~"5.."}[5m]))
          / sum(rate(wordracer_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of pages and API calls fail.
          action: Read the gateway's errors, and run `wordracer doctor` in it.
      - alert: CacheIsMissing
        expr: >
          sum(increase(wordracer_cache_lookups_total{result="miss"}[15m]))
          / sum(increase(wordracer_cache_lookups_total[15m])) > 0.8
          and sum(increase(wordracer_cache_lookups_total[15m])) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Nearly every child's model is rebuilt at every round.
          action: Restart Redis, or give it more memory. Play goes on, at more cost to the database.
      - alert: BackupIsOld
        expr: time() - max(wordracer_last_backup_timestamp_seconds) > 26 * 3600
        for: 24h  # Gives a new installation its first night.
        labels: {severity: warning}
        annotations:
          summary: There has been no backup for two days.
          action: Read the backup job's log, and check that its volume has room.
