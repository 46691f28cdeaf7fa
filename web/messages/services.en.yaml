nav.services: Services

services.addresses: Addresses
services.addresses.hint: One host:port on each line. Add weight=3 to give one three times the calls.
services.delete_consequence: Routes that call this service will look it up in Nacos, and fail if it is not there.
services.discovered: From Nacos
services.empty: No route calls a service yet
services.empty.hint: Start a route's URL with / and name a service. Its calls are then spread over the service's instances.
services.fixed: Fixed
services.group: Group
services.group.hint: The route's serviceGroup.
services.instances: Instances
services.lead: Where routes without a host go. Calls are spread by weight, and skip an instance that is down.
services.more: "and {{.Number}} more"
services.nacos: Nacos registry
services.nacos.hint: Services without fixed addresses are looked up here. r-nacos and Nacos 1, 2 and 3 all work.
services.nacos_connect: Connect Nacos
services.nacos_connected: Saved. The registry answers.
services.nacos_delete_consequence: Routes to services without fixed addresses will fail. Nothing in the registry itself changes.
services.nacos_deleted: The registry is disconnected.
services.nacos_disconnect: Disconnect
services.nacos_disconnect_title: Disconnect the Nacos registry?
services.nacos_failed: "Saved, but it does not work yet: {{.Reason}}"
services.nacos_namespace: Namespace id
services.nacos_namespace.hint: Leave it empty if it is this namespace's name.
services.nacos_password: Password
services.nacos_password.hint: Stored encrypted. Enter it again when you change the URL.
services.nacos_refresh: Refresh every
services.nacos_save: Save and test
services.nacos_url: URL
services.nacos_url.hint: That of the open API, not of the console. Without a path, /nacos is added.
services.nacos_user: User name
services.nacos_user.hint: Leave it empty if the registry needs no sign-in.
services.name: Name
services.name.hint: The route's serviceName. Fixed addresses win over a service of this name in Nacos.
services.new: New fixed service
services.no_instance: No instance
services.pin: Give it fixed addresses
services.read_at: Last read
services.search: Search services
services.stale: Last good list
services.unreachable: Unreachable
services.weight: "weight {{.Weight}}"

