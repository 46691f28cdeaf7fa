toolSpecs: [{name: notify}, {name: weather}]
upstreams:
  - name: child
    command: [sh, -c, "exit 0", sh, --figmaKey=zqMARKERqz-figma, -u, "me:zqMARKERqz-user", --token, zqMARKERqz-old]
servers:
  - uniqueKey: shop
    tools:
      - {toolName: notify, routeRule: {url: "https://api.invalid/in/zqMARKERqz7Kx2Lp9Wm4?token=zqMARKERqz-old"}}
      - {toolName: weather, routeRule: {url: "https://api.invalid/weather?appid=zqMARKERqz-appid"}}
