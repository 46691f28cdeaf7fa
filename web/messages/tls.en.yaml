route.audience: Audience
route.audience.hint: For token URLs that need one, such as Auth0's.
tls.ca: Private certificate authority
tls.ca.hint: In PEM form. It is trusted in place of the system's.
tls.certificate: Client certificate
tls.certificate.hint: In PEM form, followed by any intermediate ones.
tls.key: Private key
tls.key.hint: In PEM form, without a passphrase. It is stored encrypted.
tls.title: Client certificate and private CA
