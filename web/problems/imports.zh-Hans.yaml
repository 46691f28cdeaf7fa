imports.import_no_files: "请先选择文件或文件夹"
imports.import_nothing: "没有可导入的内容（{1}）。Catflap 可读取：{2}"
imports.openapi_header: "每行应写成 Name: value"
imports.openapi_no_document: "请先选择文件或填写地址"
