# The real engine behind a relay that gives it one fault.
#
#   sh faulty.sh VICE
vice=$1
games=0
cr=$(printf '\r')

# Its output goes to the engine, and descriptor 3 to whoever started us.
relay() {
    while read -r line; do
        line=${line%"$cr"}
        case $vice:$line in
        mute:* | deaf:isready | unstoppable:stop | immortal:quit) ;;
        hoarding:go*) held='bestmove 3' ;;
        bare:go*) echo 3 >&3 ;;
        stderr:go*) echo 'bestmove 3' >&2 ;;
        off-board:go*) echo 'bestmove 7' >&3 ;;
        forgetful:position*) echo 'position startpos' ;;
        forgetful:go*) echo 'go depth 1' ;;
        lawless:'newgame renju') echo 'newgame gomoku' ;;
        slow:go*) sleep 1; echo 'go depth 1' ;;
        one-game:newgame*) [ $((games += 1)) = 1 ] || exit; echo "$line" ;;
        no-swap2:'go swap2'*) echo 'go depth 1' ;;
        no-fen:'position fen'* | no-nodes:'go nodes'* | touchy:xyzzy) printf 'cannot \033[2Jread %s\n' "$line" >&2; exit ;;
        stale:RESTART) echo OK >&3 ;;
        no-restart:RESTART | nameless:ABOUT) echo UNKNOWN >&3 ;;
        no-swap2:SWAP2BOARD) echo UNKNOWN >&3 ;;
        chatty:TURN*) echo 'let me think' >&3; echo "$line" ;;
        unstoppable:'INFO timeout_turn 3600000') cat >/dev/null ;;
        *:quit | *:END) echo "$line"; exit ;;
        *) echo "$line" ;;
        esac
    done
    [ -z "$held" ] || echo "$held" >&3
    [ "$vice" != undying ] || sleep 1000
}

exec 3>&1
case $vice in
unflushed) relay | inarow | tr -d '\r' ;;
*) relay | inarow ;;
esac
[ "$vice" != grumpy ]
