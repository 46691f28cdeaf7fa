review.kind.resource: 资源
review.kind.template: 资源模板
