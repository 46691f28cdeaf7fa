signed_out.title: 表单未保存
signed_out.lead: 只要不关闭此标签页，填写的内容就会保留。刷新此页面即可重新提交。
signed_out.notice: 登录已失效，因此未做任何更改。请重新登录，然后回到此标签页再次提交。
signed_out.sign_in: 在新标签页中登录
signed_out.send_again: 重新提交表单
