group: shop
name: find_orders
description: |-
  查询订单。
  Newest first.
inputSchema:
  type: object
  properties:
    tags:
      type: array
      items:
        type: string
      min_items: 1
      max_items: 2
    min_items:
      type: integer
      description: Only orders with this many lines
    customer:
      type: string
  required:
  - customer
