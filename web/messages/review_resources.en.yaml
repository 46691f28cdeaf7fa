review.kind.resource: Resource
review.kind.template: Resource template
