import.to_draft: Import to the draft
import.and_publish: Import and publish
import.unpublished: The tools are in the draft of {{.Server}}. Clients cannot call them until it is published.
import.published: "{{.Server}} is published, so its clients can call these tools now."
