# An SSH server: make the host keys that are missing, check the configuration, run in the foreground.
#: simi-case 1
#: include service.inc
#: record ssh-keygen /usr/sbin/sshd
#: file /etc/ssh/ssh_host_rsa_key mode=600 key
#: env 'SSHD_OPTS=-o LogLevel=VERBOSE'
set -e
for type in rsa ecdsa ed25519; do
  key=/etc/ssh/ssh_host_${type}_key
  [ -s "$key" ] || ssh-keygen -q -t $type -N '' -f "$key"
done
install -d -m 0755 /run/sshd
/usr/sbin/sshd -t $SSHD_OPTS
exec /usr/sbin/sshd -D -e $SSHD_OPTS 2>&1
#: expect calls-match '\Assh-keygen -q -t ecdsa .*\nssh-keygen -q -t ed25519 '
#: expect calls-match '^sshd -D -e -o \S*LogLevel=VERBOSE\S*\n\z'
