nav.nodes: Nodes
nodes.address: Address
nodes.heard: Last heard from
nodes.lead: Every process that serves this database. To add one on another machine, start it with the same --database and secret key.
nodes.node: Node
nodes.serving: Serving
nodes.silent: Silent
