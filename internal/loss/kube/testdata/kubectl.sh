# A cluster whose namespaces all hold the same objects. $FORBIDDEN names a kind
# that may not be listed, and $BROKEN makes one API group fail.
namespace=shop
for arg; do
	case $arg in
	--context=mine) ;;
	--context=*) echo 'error: context was not found' >&2; exit 1 ;;
	--namespace=?*) namespace=${arg#*=} ;;
	--all-namespaces) namespace= ;;
	esac
done

row() {
	if [ "$namespace" ]; then echo "$1   5m"; else printf '%s   %s   5m\n' blog "$1" shop "$1"; fi
}

case $1 in
options) [ "$OLD_CLIENT" ] || echo "    --kuberc='':" ;;
config) printf %s "${CURRENT-shop}" ;;
api-resources)
	cat <<-TABLE
		events                   ev       v1                             true    Event
		namespaces               ns       v1                             false   Namespace
		persistentvolumeclaims   pvc      v1                             true    PersistentVolumeClaim
		persistentvolumes        pv       v1                             false   PersistentVolume
		secrets                           v1                             true    Secret
		events                   ev       events.k8s.io/v1               true    Event
		ingresses                ing      extensions/v1beta1             true    Ingress
		ingresses                ing      networking.k8s.io/v1           true    Ingress
		roles                             rbac.authorization.k8s.io/v1   true    Role
	TABLE
	[ -z "$BROKEN" ]
	;;
get)
	while [ "$1" != -- ]; do shift; done
	shift
	status=0
	for word in $(echo "$*" | tr , ' '); do
		case $word in
		"$FORBIDDEN") echo 'Error from server (Forbidden)' >&2; status=1 ;;
		shop | blog | default | ns/* | namespace/*) echo "namespace/${word#*/}   Active   5m" ;;
		events) row '5m   pod/web   Started' ;;
		events.*) row "$word/started" ;;
		secrets) row secret/db; row secret/tls ;;
		pvc | persistentvolumeclaims) row persistentvolumeclaim/db ;;
		pv) echo 'persistentvolume/disk   1Gi' ;;
		ingresses.*) row "ingress.${word#*.}/web" ;;
		roles*) row 'role.rbac.authorization.k8s.io/shop reader'; row 'role.rbac.authorization.k8s.io/shop writer' ;;
		esac
	done
	exit $status
	;;
*) exit 1 ;;
esac
