httptool.defaults_not_object: "应为由参数组成的对象"
openapi.own_address: "该接口有自己的地址，但不完整；请填写 baseUrl 后单独导入"
