oidc.oauth_other_name: "签发方声明的名称是 {1}，请原样填写"
oidc.oauth_url: "应为不带查询参数的 https 地址，例如 https://login.example.com/realms/team"
oidc.oauth_well_known: "请填写签发方本身的地址，不要包含 /.well-known/ 及其后的部分"
